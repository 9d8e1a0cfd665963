use std::fs;

use mirrorset_host_roblox::rbx_dom_weak::types::{BinaryString, Content, NumberSequence, NumberSequenceKeypoint, Ref};
use mirrorset_host_roblox::rbx_dom_weak::{InstanceBuilder, WeakDom};
use mirrorset_host_roblox::{FileProblem, Format, MAX_XML_DEPTH, decode, encode, load, save};
use rbx_binary::{CompressionType, Serializer};

use crate::support::{CART, listing, mirror, model, property};

fn chain(depth: usize) -> WeakDom {
    let mut dom = model([]);
    (0..depth).fold(dom.root_ref(), |parent, _| dom.insert(parent, InstanceBuilder::new("Folder")));
    dom
}

fn binary(dom: &WeakDom, compression: CompressionType) -> Vec<u8> {
    let mut bytes = Vec::new();
    Serializer::new().compression_type(compression).serialize(&mut bytes, dom, dom.root().children()).unwrap();
    bytes
}

#[test]
fn the_extension_chooses_the_format_and_the_contents_are_recognised() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in
        [("a.rbxl", "<roblox!"), ("a.RBXM", "<roblox!"), ("a.rbxlx", "<roblox "), ("a.rbxmx", "<roblox ")]
    {
        let (path, renamed) = (folder.path().join(name), folder.path().join("download"));
        save(&chain(3), &path).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(start.as_bytes()));
        fs::rename(&path, &renamed).unwrap();
        assert_eq!(listing(&load(&renamed).unwrap()), listing(&chain(3)));
    }
    assert!(matches!(save(&chain(1), folder.path().join("a.xml")).unwrap_err().problem(), FileProblem::Extension));
    assert_eq!(listing(&decode(&binary(&chain(3), CompressionType::Zstd)).unwrap()), listing(&chain(3)));
}

#[test]
fn xml_is_refused_past_its_depth() {
    let deepest = encode(&chain(MAX_XML_DEPTH), Format::Xml).unwrap();
    assert_eq!(decode(&deepest).unwrap().descendants().count(), MAX_XML_DEPTH + 1);
    assert!(matches!(encode(&chain(MAX_XML_DEPTH + 1), Format::Xml), Err(FileProblem::TooDeep { .. })));
    for depth in [MAX_XML_DEPTH + 1, 100_000] {
        let text = format!(
            "<roblox version=\"4\">{}{}</roblox>",
            "<Item class=\"Folder\">".repeat(depth),
            "</Item>".repeat(depth)
        );
        assert!(matches!(decode(text.as_bytes()), Err(FileProblem::TooDeep { .. })));
    }
}

#[test]
fn binary_has_no_depth_limit() {
    let (_, view, _) = mirror(&decode(&encode(&chain(30_000), Format::Binary).unwrap()).unwrap());
    assert_eq!(listing(&decode(&encode(view.host().dom(), Format::Binary).unwrap()).unwrap()), listing(&chain(30_000)));
}

#[test]
fn a_failed_save_leaves_the_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rbxmx");
    fs::write(&path, CART).unwrap();
    assert!(save(&chain(MAX_XML_DEPTH + 1), &path).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), CART);
    fs::create_dir(folder.path().join("folder.rbxm")).unwrap();
    assert!(save(&chain(1), folder.path().join("folder.rbxm")).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "no draft is left behind");
}

#[test]
fn a_save_refuses_a_folder_and_a_read_only_file() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |path| match save(&chain(1), path).unwrap_err().problem() {
        FileProblem::Io(error) => error.kind(),
        other => panic!("{other} is not the file system's"),
    };
    let [inner, locked] = ["folder.rbxm", "locked.rbxmx"].map(|name| folder.path().join(name));
    fs::create_dir(&inner).unwrap();
    assert_eq!(refusal(&inner), std::io::ErrorKind::IsADirectory);

    fs::write(&locked, CART).unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    assert_eq!(refusal(&locked), std::io::ErrorKind::PermissionDenied);
    assert_eq!(fs::read_to_string(&locked).unwrap(), CART);
}

#[test]
fn text_stays_text_but_for_xmls_line_endings() {
    for text in ["<b>&amp;</b>", " a]]>b ", "a]]>b", "one\r\ntwo\rthree\n", "  ", "", "\u{1f680}\t\"'"] {
        for format in [Format::Xml, Format::Binary] {
            let dom = model([InstanceBuilder::new("StringValue").with_property("Value", text)]);
            let back = decode(&encode(&dom, format).unwrap()).unwrap();
            let expected =
                if format == Format::Xml { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() };
            assert_eq!(property(&back, "StringValue", "Value"), Some(&expected.into()), "in {format:?}");
        }
    }
}

#[test]
fn problems_are_named() {
    let good = binary(&decode(CART.as_bytes()).unwrap(), CompressionType::Lz4);
    let with = |offset: usize, bytes: &[u8]| [&good[..offset], bytes, &good[offset + bytes.len()..]].concat();
    let damaged = [
        Vec::new(),
        b"local part = Instance.new('Part')".to_vec(),
        b"<html></html>".to_vec(),
        CART.as_bytes()[..200].to_vec(),
        CART.replace("0.25", "much").into_bytes(),
        CART.replace("version=\"4\"", "version=\"5\"").into_bytes(),
        CART.repeat(2).into_bytes(),
        good[..20].to_vec(),
        good[..60].to_vec(),
        with(10, b"\n"),
        with(20, &[0xff; 4]),
        with(40, &[0xff; 4]),
    ];
    let unwritable = [
        InstanceBuilder::new("Folder").with_name("bell\u{7}"),
        InstanceBuilder::new("ImageLabel").with_property("ImageContent", Content::from_referent(Ref::new())),
    ];
    let problems = damaged.iter().map(|bytes| decode(bytes).unwrap_err());
    let problems = problems.chain(unwritable.map(|instance| encode(&model([instance]), Format::Xml).unwrap_err()));
    insta::assert_snapshot!(problems.map(|problem| problem.to_string()).collect::<Vec<_>>().join("\n"));
}

#[test]
fn no_damage_to_a_binary_file_panics_or_drops_an_instance() {
    let mut dom = decode(CART.as_bytes()).unwrap();
    let keypoints = [0.0, 1.0].map(|time| NumberSequenceKeypoint::new(time, 1.0, 0.0)).to_vec();
    dom.insert(
        dom.root_ref(),
        InstanceBuilder::new("Beam").with_property("Transparency", NumberSequence { keypoints }),
    );
    for compression in [CompressionType::None, CompressionType::Lz4] {
        let good = binary(&dom, compression);
        for offset in 0..good.len() {
            assert!(decode(&good[..offset]).is_err(), "cut at {offset}");
            for flip in [0x01, 0xff] {
                let mut bytes = good.clone();
                bytes[offset] ^= flip;
                match decode(&bytes) {
                    Ok(read) => assert_eq!(read.descendants().count(), dom.descendants().count()),
                    Err(problem) => assert!(!problem.to_string().contains("gave up"), "at {offset}: {problem}"),
                }
            }
        }
    }
}

#[test]
fn absurd_counts_among_attributes_are_refused() {
    // One attribute, "a", which claims to be a sequence of four billion points.
    for sequence in [0x17, 0x19] {
        let blob = BinaryString::from(vec![1, 0, 0, 0, 1, 0, 0, 0, b'a', sequence, 0xff, 0xff, 0xff, 0xff]);
        let dom = model([InstanceBuilder::new("Folder").with_property("AttributesSerialize", blob)]);
        for format in [Format::Xml, Format::Binary] {
            let problem = decode(&encode(&dom, format).unwrap()).unwrap_err();
            assert!(problem.to_string().contains("attributes that is cut short"), "{problem}");
        }
    }
}

#[test]
fn names_that_xml_cannot_hold_are_refused() {
    for instance in [InstanceBuilder::new("Folder").with_property("Z\x01", true), InstanceBuilder::new("Z\x01")] {
        assert!(matches!(encode(&model([instance.with_name("a")]), Format::Xml), Err(FileProblem::Unwritable(_))));
    }
}
