use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use mirrorset_host_roblox::rbx_dom_weak::InstanceBuilder;
use mirrorset_host_roblox::rbx_dom_weak::types::{Attributes, CFrame, Matrix3, Variant, Vector3};
use mirrorset_host_roblox::{Format, RobloxHost, encode, load};

use crate::support::{model, names, property, reloaded};

fn host() -> RobloxHost {
    RobloxHost::from_dom(model([InstanceBuilder::new("Model")]))
}

#[test]
fn saved_model_keeps_explicit_auto_joints() {
    let folder = tempfile::tempdir().unwrap();
    let [xml, binary] = ["a.rbxmx", "a.rbxm"].map(|name| {
        let path = folder.path().join(name);
        host().save(&path).unwrap();
        let dom = load(&path).unwrap();
        assert_eq!(names(&dom, dom.root()), ["Model"]);
        fs::read(path).unwrap()
    });
    assert!(xml.starts_with(b"<roblox version=\"4\">\n  <Meta name=\"ExplicitAutoJoints\">true</Meta>\n  <Item"));
    let chunk = b"META\0\0\0\0\x22\0\0\0\0\0\0\0\x01\0\0\0\x12\0\0\0ExplicitAutoJoints\x04\0\0\0true";
    assert!(binary[32..].starts_with(chunk));

    for format in [Format::Xml, Format::Binary] {
        let place = encode(&model([InstanceBuilder::new("Workspace")]), format).unwrap();
        assert!(!String::from_utf8_lossy(&place).contains("ExplicitAutoJoints"));
    }
    assert!(reloaded(&model([])).iter().all(|empty| empty.root().children().is_empty()));
}

#[test]
fn binary_format_snaps_a_nearly_aligned_frame() {
    let frame = |along, across| {
        let rows = Matrix3 { x: Vector3::new(along, across, 0.0), ..Matrix3::identity() };
        Variant::from(CFrame::new(Vector3::new(1.0, 2.0, 3.0), rows))
    };
    let attributes = |frame| Variant::from(Attributes::new().with("Frame", frame));
    let aligned = frame(1.0, 0.0);
    for (written, snapped) in [
        (frame(0.999_998, 1e-7), aligned.clone()),
        (frame(0.999_998, 1e-6), frame(0.999_998, 1e-6)),
        (frame(0.5, 0.0), aligned),
    ] {
        let part = InstanceBuilder::new("Part").with_property("CFrame", written.clone());
        let [xml, binary] = reloaded(&model([part.with_property("Attributes", attributes(written.clone()))]));
        assert_eq!([&xml, &binary].map(|dom| property(dom, "Part", "CFrame")), [Some(&written), Some(&snapped)]);
        let expected = attributes(snapped);
        assert_eq!([&xml, &binary].map(|dom| property(dom, "Part", "Attributes")), [Some(&expected); 2]);
    }
}

#[test]
fn save_clears_what_a_killed_save_left() {
    const MONTH: Duration = Duration::from_secs(30 * 24 * 60 * 60);
    let folder = tempfile::tempdir().unwrap();
    let files =
        [(".saving-a1B2c3", MONTH), (".saving-d4E5f6", Duration::ZERO), (".saving-notes.txt", MONTH), ("old", MONTH)];
    for (name, age) in files {
        File::create(folder.path().join(name)).unwrap().set_modified(SystemTime::now() - age).unwrap();
    }
    host().save(folder.path().join("out.rbxm")).unwrap();
    assert_eq!(files.map(|(name, _)| folder.path().join(name).exists()), [false, true, true, true]);
}

#[cfg(unix)]
#[test]
fn save_follows_a_dangling_link() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("sub")).unwrap();
    let links =
        [("out.rbxm", "sub/hop"), ("sub/hop", "../real.rbxm"), ("loop.rbxm", "loop.rbxm"), ("lost.rbxm", "no/a")];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    host().save(path("out.rbxm")).unwrap();
    let dom = load(path("real.rbxm")).unwrap();
    assert_eq!(names(&dom, dom.root()), ["Model"]);

    assert!(host().save(path("loop.rbxm")).unwrap_err().to_string().ends_with("its symbolic links form a loop"));
    assert!(host().save(path("lost.rbxm")).is_err());
    assert!(links.iter().all(|(link, _)| path(link).is_symlink()));
}

/// Runs itself again under `strace`, to do the save.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn save_syncs_the_folder_after_the_rename() {
    const TARGET: &str = "MIRRORSET_TRACED_SAVE";
    if let Some(path) = std::env::var_os(TARGET) {
        return host().save(path).unwrap();
    }
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().canonicalize().unwrap();
    let (target, log) = (folder.join("out.rbxm"), folder.join("calls"));
    fs::write(&target, "old").unwrap();
    let traced = std::process::Command::new("strace")
        .args(["-f", "-y", "-qq", "-e", "trace=/sync|rename", "-o"])
        .args([&log, &std::env::current_exe().unwrap()])
        .args(["--ignored", "save_syncs_the_folder_after_the_rename"])
        .env(TARGET, &target)
        .output()
        .expect("strace is installed");
    assert!(traced.status.success(), "{traced:?}");

    let calls = fs::read_to_string(log).unwrap().replace(folder.to_str().unwrap(), "FOLDER");
    let [draft, rename, folder] = calls.lines().collect::<Vec<_>>()[..] else { panic!("{calls}") };
    assert!(draft.contains("fsync(") && draft.contains("<FOLDER/.saving-"), "{calls}");
    assert!(rename.contains("rename") && rename.contains("\"FOLDER/out.rbxm\""), "{calls}");
    assert!(folder.contains("fsync(") && folder.contains("<FOLDER>"), "{calls}");
}
