//! Stable names for types.

use mirrorset::ecs::{Registry, Source};

#[test]
fn type_is_found_by_any_of_its_names_in_any_case() {
    let (mut registry, health) = (Registry::new(), Source::component::<u32>());
    registry.register(health, "Health").unwrap().attach(100_u32);
    registry.register(health, "Health").unwrap().attach("points");
    registry.register(Source::resource::<u32>(), "score").unwrap();
    registry.alias(health, "hp").unwrap();
    registry.get_mut(health).unwrap().attach(200_u32);

    let found = registry.find("HP").unwrap();
    assert_eq!((found.source(), found.name()), (health, "Health"));
    assert_eq!((found.capability(), found.capability()), (Some(&200_u32), Some(&"points")));
    assert_eq!(found.capability::<bool>(), None);
    assert!(registry.find("mana").is_none());
    assert!(registry.iter().map(|each| each.name()).eq(["Health", "score"]));
}

#[test]
fn clash_of_names_is_explained() {
    let (mut registry, health, speed) = (Registry::new(), Source::component::<u32>(), Source::component::<f32>());
    registry.register(health, "health").unwrap();
    let errors = [
        registry.register(speed, "HEALTH").unwrap_err(),
        registry.register(health, "hp").unwrap_err(),
        registry.alias(speed, "pace").unwrap_err(),
    ];
    assert_eq!(
        errors.map(|error| error.to_string()),
        [
            r#"the name "HEALTH" belongs to `u32`; choose another"#,
            r#"`u32` is registered as "health"; add a second name as an alias"#,
            "`f32` is not registered; register it first",
        ]
    );
    assert!(registry.find("hp").is_none() && registry.get(speed).is_none());
}
