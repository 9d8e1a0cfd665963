//! The JavaScript half of the host as text, for a server to send.

macro_rules! modules {
    ($($name:literal)+) => {
        /// Each file's name and source.
        pub const MODULES: &[(&str, &str)] = &[$(($name, include_str!(concat!("js/", $name)))),+];
    };
}

modules! {
    "apply.js" "controls.js" "copies.js" "drags.js" "editable.js" "events.js" "fields.js" "inspect.js" "layout.js"
    "page.js" "payloads.js" "properties.js" "styles.js" "units.js"
}
