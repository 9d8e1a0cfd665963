//! Two globs clash only where a name is used, so this uses each of ours.

use bevy::prelude::*;
use mirrorset_host_bevy::prelude::*;

macro_rules! names {
    ($($name:ident),+) => {{
        $(
            #[expect(unused_imports, reason = "it only has to resolve")]
            use self::$name as _;
        )+
        [$(stringify!($name)),+]
    }};
}

#[test]
fn prelude_does_not_clash_with_bevys() {
    let checked = names![
        live,
        ms,
        Rule,
        BevyContext,
        BevyHost,
        ComponentKey,
        MirrorApp,
        MirrorWorld,
        MirrorsetPlugin,
        MirrorsetSystems,
        NodeKind,
        NodeTemplate,
        Opaque,
        TRANSFORM,
        ViewFailed,
        ViewRoot,
        field,
        node,
        observed,
        whole
    ];
    let (_, prelude) = include_str!("../../src/lib.rs").split_once("pub mod prelude {").unwrap();
    let (prelude, _) = prelude.split_once("\n}").unwrap();
    let words = prelude.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut unchecked = words.filter(|word| !["pub", "use", "as", "crate", "mirrorset", "prelude"].contains(word));
    assert_eq!(unchecked.find(|word| !checked.contains(word)), None);

    // The names that both libraries have are bevy's.
    assert_eq!(World::new().spawn(Transform::IDENTITY).get(), Some(&bevy::transform::components::Transform::IDENTITY));
}
