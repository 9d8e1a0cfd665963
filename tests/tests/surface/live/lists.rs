//! Lists, read without a view.

use mirrorset::live::*;
use mirrorset::prelude::*;
use mirrorset::reconcile::LocalState;

use super::Outcome;

struct Size(u32);

#[derive(Default)]
struct Pane {
    chosen: EntitySet,
    search: Option<u32>,
}

/// Files of sizes 0 to 3, of which the first holds the second, and a pane that has chosen the first.
fn files() -> (World, [Entity; 4], Entity) {
    let mut world = World::new();
    let files = [0, 1, 2, 3].map(|size| world.spawn((Size(size),)));
    world.set_parent::<ChildOf>(files[1], files[0]).unwrap();
    let pane = world.spawn((Pane { chosen: EntitySet::from_iter([files[0]]), search: Some(1) },));
    (world, files, pane)
}

fn chosen(pane: &Pane) -> EntitySet {
    pane.chosen.clone()
}

/// Users write functions over this trait, to narrow a list by their caller's test.
fn only<M>(test: impl IntoRowFn<M, bool>) -> List {
    List::of::<With<Size>>().filter(test)
}

#[test]
fn choosing_and_ordering() -> Outcome {
    let (mut world, files, pane) = files();
    let (all, tree) = (List::of::<With<Size>>, List::tree::<ChildOf, With<Size>>);
    let is_larger: RowFn<bool> =
        given(|pane: &Pane| pane.chosen.len(), |&len: &usize, size: &Size| size.0 > len as u32);
    for (list, owner, sizes) in [
        (only(is_larger.clone()), pane, &[2, 3][..]),
        (only(among(chosen)), pane, &[0]),
        (only(not_among(chosen)).window(|| 1..2), pane, &[2]),
        (List::in_set::<With<Size>, _>(chosen), pane, &[0]),
        (List::children::<ChildOf, With<Size>>(), files[0], &[1]),
        (tree().open_when(is_larger).flatten(), pane, &[0, 2, 3]),
        (tree().search(|pane: &Pane| pane.search, |&n: &u32, size: &Size| size.0 == n).flatten(), pane, &[0, 1]),
        (
            all().sort(|size: &Size| Compared::ascending(size.0 % 2)).then(|size: &Size| Compared::descending(size.0)),
            pane,
            &[2, 0, 3, 1],
        ),
        (all().sort(|size: &Size| Compared::by(size.0, |a, b| b.cmp(a))), pane, &[3, 2, 1, 0]),
    ] {
        let mut reader = ListReader::owned_by(&mut world, list, owner)?;
        let shown = Vec::from_iter(reader.read(&world).iter().filter_map(RowId::entity));
        assert_eq!(shown, Vec::from_iter(sizes.iter().map(|&size| files[size])));
    }
    Ok(())
}

#[test]
fn groups_and_rows() -> Outcome {
    let (mut world, files, _) = files();
    let groups: Grouped<u32> = List::of::<With<Size>>().flatten().window(|| 0..4).group_by(|size: &Size| size.0 % 2);
    let totals: Grouped<u32, Sum<u32>> = groups.total(|size: &Size| Sum(size.0));
    let mut reader = ListReader::new(&mut world, totals.sort_groups(|group| std::cmp::Reverse(group.total)))?;
    let rows: Rows<'_> = reader.read(&world);

    let ListExtent { len, window, .. } = rows.extent();
    assert_eq!((len, window, rows.len(), rows.is_empty()), (6, 0..4, 6, false));
    let header: RowId = rows.get(0).unwrap();
    let Group { key, total, .. } = rows.group::<u32, u32>(header).unwrap();
    assert_eq!((key, total, header.entity()), (1, 4, None));
    let ListRow { depth, has_children, is_open, .. } = rows.row(header).unwrap();
    assert_eq!((depth, has_children, is_open), (0, true, true));
    assert!(rows.children(header).eq([files[1], files[3]].map(RowId::from)));
    assert_eq!((rows.parent(files[3]), rows.position(files[3])), (Some(header), Some(2)));
    Ok(())
}

#[test]
fn absences() -> Outcome {
    let (mut world, [folder, file, ..], pane) = files();
    let tree = List::tree::<ChildOf, With<Size>>;
    for (list, absence) in [
        (List::of::<With<Pane>>(), Absence::NotACandidate),
        (only(|| true).filter(|| false), Absence::FailsTest(1)),
        (tree().search(|| Some(()), |(): &()| false), Absence::NotFound),
        (only(|| true).group_by(|&key: &u8| key).into(), Absence::NoGroup),
        (tree().filter(not_among(chosen)), Absence::AncestorFailsTest(folder)),
        (tree().open_when(|| false), Absence::AncestorClosed(folder)),
        (tree().flatten().window(|| 0..1), Absence::OutsideWindow(1)),
    ] {
        let mut reader = ListReader::owned_by(&mut world, list, pane)?;
        assert_eq!(reader.read(&world).absence(file), Some(absence), "{absence}");
    }
    Ok(())
}

#[test]
fn errors() {
    let refusal = |list| ListReader::new(&mut World::new(), list).unwrap_err();
    assert!(matches!(
        refusal(only(among(chosen))),
        LiveError::NoEntity { reader, input, .. } if reader.contains("list") && input.contains("Pane")
    ));
    assert!(matches!(
        refusal(only(|is_shown: LocalState<bool>| *is_shown)),
        LiveError::NoView { reader, input, .. } if reader.contains("list") && input.contains("bool")
    ));
}
