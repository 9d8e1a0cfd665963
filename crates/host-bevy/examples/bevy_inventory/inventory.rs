//! All of the inventory's UI. No system spawns, updates, sorts or despawns a row.

use bevy::input_focus::tab_navigation::TabIndex;
use bevy::prelude::*;
use bevy::text::{EditableText, FontSize, TextCursorStyle};
use bevy::ui_widgets::TextInput;
use mirrorset_host_bevy::prelude::live::{Derive, Derived, Formula, In, List, Sum};
use mirrorset_host_bevy::prelude::*;

use crate::support::{ACCENT, DIM, ROW, strip, text};
use crate::{Carried, Gold, Item};

const TEXT: ComponentKey<Text, String> = field!(Text, 0);
const TYPED: ComponentKey<EditableText, String> =
    ComponentKey::part("editor", |field| field.value().to_string(), |field, text| field.editor.set_text(&text));

#[derive(Resource, Clone, Default)]
pub struct Search(String);

/// What all that is in the bag would sell for.
struct Worth;

impl Derive for Worth {
    type Key = ();
    type Value = u32;

    fn formula() -> Formula<(), u32> {
        Formula::total(|item: &Item, carried: &Carried| Sum(item.price * carried.0))
    }
}

pub fn inventory() -> [Rule<BevyHost>; 1] {
    let found = List::of::<ms::With<Carried>>()
        .search(
            |In(search): In<ms::Res<Search>>| Some(search.0.trim().to_lowercase()),
            |wanted: &String, item: &Item| item.name.to_lowercase().contains(wanted),
        )
        .sort(|item: &Item| item.name);
    let column = Node { flex_direction: FlexDirection::Column, row_gap: px(6), ..default() };
    let search = node(strip()).children([node(text("Find", DIM)), search_field()]);
    [Rule::once(node(column).children([heading(), search]).each(found, row()))]
}

fn heading() -> NodeTemplate {
    let worth = node(text("", Color::WHITE)).bind_fn(TEXT, |worth: Derived<Worth>| format!("Bag worth {}", worth.0));
    let gold = node(text("", Color::srgb(1.0, 0.8, 0.3)));
    node(strip()).children([worth, gold.bind_query::<ms::Res<Gold>, _>(TEXT, |gold| format!("{} gold", gold.0))])
}

fn search_field() -> NodeTemplate {
    let frame = Node { padding: px(4).all(), border: px(1).all(), flex_grow: 1.0, ..default() };
    let font = TextFont { font_size: FontSize::Px(16.0), ..default() };
    let cursor = TextCursorStyle { color: Color::WHITE, ..default() };
    node((frame, BorderColor::all(DIM), font, cursor, TextInput, EditableText::default(), TabIndex(0))).sync_resource(
        TYPED,
        |search: &Search| search.0.clone(),
        |search, text| search.0 = text,
    )
}

fn row() -> NodeTemplate {
    let swatch = node(Node { width: px(12), height: px(12), ..default() });
    let name = node((text("", Color::WHITE), Node { flex_grow: 1.0, ..default() }));
    let button = Node { width: px(92), height: px(24), ..strip() };
    let price = node(text("", Color::WHITE)).bind(TEXT, |item: &Item| format!("Sell {}", item.price));
    node((strip(), BackgroundColor(ROW))).children([
        swatch.bind(whole(), |item: &Item| BackgroundColor(item.color)),
        name.bind(TEXT, |item: &Item| item.name.into()),
        node(text("", DIM)).bind(TEXT, |carried: &Carried| format!("x{}", carried.0)),
        node((button, BackgroundColor(ACCENT))).child(price).on(observed::<PointerClick>(), |cx, _| sell_one(cx)),
    ])
}

/// It changes the copies, and bevy's own follow.
fn sell_one(cx: &mut ms::Context<'_>) {
    let (Some(&Item { price, .. }), Some(&Carried(count))) = (cx.get(), cx.get()) else { return };
    cx.update_resource(move |gold: &mut Gold| gold.0 += price);
    if count > 1 { cx.insert((Carried(count - 1),)) } else { cx.despawn() }
}
