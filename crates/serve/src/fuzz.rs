//! Feeds the decoder, and a view behind it, messages that no page would send.

use std::sync::Arc;

use mirrorset_ecs::{With, World};
use mirrorset_host_dom::{Checked, On, Scroll, Text, Value, html};
use mirrorset_reconcile::{Rule, View};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use tokio::sync::Semaphore;

use crate::host::ServedDom;
use crate::link::{Location, link};
use crate::message::decode;

const KINDS: &[&str] =
    &["applied", "typed", "changed", "stored", "event", "focused", "failed", "displaced", "lost", "moved", "other"];

#[derive(Default)]
struct Form {
    text: String,
    offset: [f32; 2],
    /// Bound one way, so no message may change it.
    is_locked: bool,
}

fn message() -> impl Strategy<Value = Vec<u8>> {
    let number = prop_oneof![8 => (0..8).prop_map(f64::from), 1 => -1e38..1e38];
    let report = (select(KINDS), 0..8_u32, vec("[aé🚀]{0,3}", 0..8), vec(number, 0..18), 0..3_usize);
    vec(report, 0..6).prop_map(|reports| {
        let files = vec![b'x'; reports.iter().map(|report| report.4).sum()];
        let entries = reports.into_iter().map(|(kind, node, texts, numbers, bytes)| {
            json!({ "kind": kind, "node": node, "texts": texts, "numbers": numbers, "bytes": bytes })
        });
        [entries.collect::<serde_json::Value>().to_string().into_bytes(), files].concat()
    })
}

fn damaged_message() -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), select(b"0123456789e-\"\\[]{},".as_slice())];
    (message(), vec((any::<Index>(), 0..3_usize, vec(byte, 0..3)), 1..4)).prop_map(|(mut message, edits)| {
        for (at, length, bytes) in edits {
            let start = at.index(message.len() + 1);
            message.splice(start..message.len().min(start + length), bytes);
        }
        message
    })
}

fn settings() -> ProptestConfig {
    let number = |name| std::env::var(name).map_or(1, |text| text.parse::<u32>().expect("it is a whole number"));
    let (cases, rng_seed) = (300 * number("MIRRORSET_LONG"), RngSeed::Fixed(number("MIRRORSET_SEED").into()));
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn no_message_panics_or_reaches_what_is_not_bound(
        messages in vec(prop_oneof![3 => message(), 2 => damaged_message(), 1 => vec(any::<u8>(), 0..40)], 1..16),
    ) {
        let (link, page) = link(Location::default(), Arc::new(Semaphore::new(1)).try_acquire_owned().unwrap());
        let mut world = World::new();
        let entity = world.spawn((Form::default(),));
        let form = html("div")
            .sync(Scroll, |form: &Form| form.offset.into(), |form, offset| form.offset = offset.into())
            .on(On::CHANGE.read_files(9), |_, event| event.files.iter().for_each(|file| drop(file.bytes())))
            .child(html("input").sync(Value, |form: &Form| form.text.clone(), |form, text| form.text = text))
            .child(html("input").bind(Checked, |form: &Form| form.is_locked))
            .when::<&Form>(|form| form.text.len() % 2 == 1, html("p").set(Text, "odd"));
        let mut view = View::new(&mut world, ServedDom::new(link));
        view.add(&mut world, Rule::new::<With<Form>>(form)).unwrap();
        view.push(&world).unwrap();
        for items in messages.iter().filter_map(|message| decode(message).ok()) {
            page.messages.send((items, 0)).unwrap();
            // A page may say that an operation failed, which is an error of the pull.
            view.pull(&mut world).ok();
            view.push(&world).unwrap();
            let form = world.get::<Form>(entity).unwrap();
            prop_assert!(!form.is_locked && form.offset.iter().all(|lane| lane.is_finite()));
        }
    }
}
