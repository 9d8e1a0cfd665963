//! Files saved by Roblox Studio, from the folder `roblox` in `MIRRORSET_DATA`.

use std::fs;
use std::path::{Path, PathBuf};

use mirrorset_host_roblox::rbx_dom_weak::WeakDom;
use mirrorset_host_roblox::{Format, load};
use rbx_xml::{DecodeOptions, DecodePropertyBehavior, EncodeOptions, EncodePropertyBehavior};

use crate::support::{listing, mirror};

fn folder() -> PathBuf {
    Path::new(&std::env::var_os("MIRRORSET_DATA").expect("MIRRORSET_DATA names the folder of real files"))
        .join("roblox")
}

fn read_directly(bytes: &[u8], format: Format) -> WeakDom {
    if format == Format::Binary {
        return rbx_binary::from_reader(bytes).unwrap();
    }
    rbx_xml::from_reader(bytes, DecodeOptions::new().property_behavior(DecodePropertyBehavior::ReadUnknown)).unwrap()
}

fn write_directly(dom: &WeakDom, format: Format) -> Vec<u8> {
    let (mut bytes, tops) = (Vec::new(), dom.root().children());
    if format == Format::Binary {
        rbx_binary::to_writer(&mut bytes, dom, tops).unwrap();
    } else {
        let options = EncodeOptions::new().property_behavior(EncodePropertyBehavior::WriteUnknown);
        rbx_xml::to_writer(&mut bytes, dom, tops, options).unwrap();
    }
    bytes
}

#[test]
#[ignore = "reads MIRRORSET_DATA"]
fn every_file_comes_back_as_the_rbx_libraries_give_it() {
    let scratch = tempfile::tempdir().unwrap();
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter_map(|path| Some((Format::of(&path).ok()?, path))).collect();
    assert!(inputs.len() >= 7);
    for (format, input) in inputs {
        let original = read_directly(&fs::read(&input).unwrap(), format);
        let (_, view, _) = mirror(&load(&input).unwrap());
        for extension in ["rbxl", "rbxlx", "rbxm", "rbxmx"] {
            let output = scratch.path().join("out").with_extension(extension);
            view.host().save(&output).unwrap();
            let format = Format::of(&output).unwrap();
            let (ours, theirs) = (fs::read(&output).unwrap(), write_directly(&original, format));
            let [found, expected] = [&ours, &theirs].map(|bytes| listing(&read_directly(bytes, format)));
            assert_eq!(found.len(), expected.len(), "{input:?} as {extension}");
            found
                .iter()
                .zip(&expected)
                .for_each(|(found, expected)| assert_eq!(found, expected, "{input:?} as {extension}"));
            // A model's metadata, which the libraries do not write, comes just after the header.
            let header = if format == Format::Binary { 32 } else { "<roblox version=\"4\">".len() };
            let (header, rest) = theirs.split_at(header);
            let added = ours.strip_prefix(header).and_then(|ours| ours.strip_suffix(rest));
            let added = added.unwrap_or_else(|| panic!("{input:?} as {extension} differs in its bytes"));
            let says_so = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains("ExplicitAutoJoints");
            let is_model = input.extension().unwrap().to_str().unwrap().starts_with("rbxm");
            assert!(if is_model { says_so(added) } else { added.is_empty() }, "{input:?} as {extension}");
        }
    }
}

#[test]
#[ignore = "reads MIRRORSET_DATA"]
fn every_instance_becomes_an_entity() {
    let counts = [
        ("baseplate.rbxl", 60),
        ("baseplate.rbxlx", 59),
        ("body-movers.rbxmx", 6),
        ("weldconstraint.rbxm", 4),
        ("three-nested-folders.rbxmx", 3),
        ("three-unique-frames.rbxmx", 3),
        ("ref-parent.rbxmx", 2),
    ];
    for (name, count) in counts {
        assert_eq!(mirror(&load(folder().join(name)).unwrap()).0.len(), count, "{name}");
    }
}
