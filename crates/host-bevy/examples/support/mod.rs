//! What both examples share.

use bevy::prelude::*;
use bevy::text::FontSize;

pub const PANEL: Color = Color::srgb(0.11, 0.13, 0.19);
pub const ROW: Color = Color::srgb(0.17, 0.2, 0.28);
pub const ACCENT: Color = Color::srgb(0.16, 0.42, 0.72);
pub const DIM: Color = Color::srgb(0.62, 0.67, 0.76);

/// An app with a window and a camera. With the argument `--transcript`, it prints its UI's text as that changes.
pub fn windowed_app(title: &str) -> App {
    let window = Window { title: title.into(), resolution: (960, 600).into(), ..default() };
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
        MeshPickingPlugin,
    ));
    app.insert_resource(ClearColor(Color::srgb(0.04, 0.05, 0.09))).world_mut().spawn(Camera2d);
    if std::env::args().any(|argument| argument == "--transcript") {
        app.add_systems(Last, print_text);
    }
    app
}

pub fn text(text: &str, color: Color) -> impl Bundle + Clone + use<> {
    (Text::new(text), TextColor(color), TextFont { font_size: FontSize::Px(16.0), ..default() })
}

/// A column down the right of the window.
pub fn side_panel(width: u32) -> impl Bundle {
    let node = Node {
        width: px(width),
        height: percent(100),
        margin: UiRect::left(auto()),
        padding: px(12).all(),
        flex_direction: FlexDirection::Column,
        row_gap: px(6),
        ..default()
    };
    (node, BackgroundColor(PANEL))
}

/// A strip whose children spread along it.
pub fn strip() -> Node {
    Node {
        height: px(32),
        flex_shrink: 0.0,
        padding: px(8).horizontal(),
        column_gap: px(8),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::SpaceBetween,
        ..default()
    }
}

fn print_text(
    roots: Query<Entity, (With<Node>, Without<ChildOf>)>,
    (children, texts): (Query<&Children>, Query<&Text>),
    mut printed: Local<String>,
) {
    let nodes = roots.iter().flat_map(|root| children.iter_descendants_depth_first(root));
    let line = nodes.filter_map(|node| Some(texts.get(node).ok()?.as_str())).collect::<Vec<_>>().join("|");
    if line != *printed {
        println!("{line}");
        *printed = line;
    }
}
