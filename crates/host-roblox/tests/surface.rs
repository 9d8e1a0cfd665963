//! Uses every public item as a user would, so that a break fails to compile.

use std::error::Error;

use mirrorset_ecs::{With, World};
use mirrorset_host_roblox::rbx_dom_weak::types::{BrickColor, Ref, Variant, VariantType};
use mirrorset_host_roblox::rbx_dom_weak::{InstanceBuilder, WeakDom};
use mirrorset_host_roblox::{
    Attribute, Class, Field, FileError, FileProblem, Format, InstanceHost, Kind, MAX_XML_DEPTH, ModelError, NAME,
    Prefab, Properties, RobloxHost, Stored, Value, decode, encode, import, instances, load, save,
};
use mirrorset_reconcile::mock::MockHost;
use mirrorset_reconcile::{Host, HostError, HostResult, NodeId, Rule, Set, Signal, Sink, Template, View};

type Outcome = Result<(), Box<dyn Error>>;

const CART: &[u8] = include_bytes!("roblox/cart.rbxmx");

fn mount<H: Host>(host: H, template: Template<H>) -> (World, View<H>, NodeId) {
    let mut world = World::new();
    let entity = world.spawn((Fuel(1.0),));
    let mut view = View::new(&mut world, host);
    view.add(&mut world, Rule::new::<With<Fuel>>(template)).unwrap();
    view.push(&world).unwrap();
    let node = view.node_of(entity).unwrap();
    (world, view, node)
}

fn place(top: InstanceBuilder) -> WeakDom {
    WeakDom::new(InstanceBuilder::new("DataModel").with_child(top))
}

#[derive(Clone, Debug, PartialEq)]
struct Fuel(f64);

impl Value for Fuel {
    fn to_variant(&self) -> Variant {
        self.0.into()
    }

    fn from_variant(variant: &Variant) -> Option<Self> {
        f64::from_variant(variant).map(Self)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Rocket;

impl Kind for Rocket {
    fn class(&self) -> Class {
        Class::new("Part")
    }
}

#[test]
fn own_kinds_and_values_go_both_ways() -> Outcome {
    const FUEL: Attribute<Fuel> = Attribute::new("Fuel");
    const CRASHED: Signal<()> = Signal::new("Crashed");
    assert_eq!((FUEL.name(), NAME.name()), ("Fuel", "Name"));
    assert_eq!((Attribute::named("Fuel"), Field::named("Name")), (FUEL, NAME));

    let rocket = Template::new(Rocket)
        .set(NAME, "Rocket")
        .sync(FUEL, Fuel::clone, |fuel, new| *fuel = new)
        .on(CRASHED, |cx, ()| cx.despawn());
    let (mut world, mut view, node) = mount(RobloxHost::default(), rocket);
    let (entity, instance) = (view.entity_of(node).unwrap(), view.host().instance(node).unwrap());
    assert_eq!((instance.class.as_str(), instance.name.as_str()), ("Part", "Rocket"));
    assert_eq!(view.host().node(instance.referent()), Some(node));

    view.host_mut().edit(node, FUEL, Fuel(0.5))?;
    view.pull(&mut world)?;
    assert_eq!(world.get(entity), Some(&Fuel(0.5)));
    assert!(view.host_mut().fire(node, CRASHED, ()));
    view.settle(&mut world)?;
    assert!(view.close()?.into_dom().root().children().is_empty());
    Ok(())
}

#[test]
fn classes_and_prefabs_make_instances() -> Outcome {
    let folder = tempfile::tempdir()?;
    let (model, town) = (folder.path().join("cart.rbxm"), folder.path().join("town.rbxlx"));
    let cart = decode(CART)?;
    save(&cart, &model)?;
    RobloxHost::<Class>::from_dom(place(InstanceBuilder::new("Workspace"))).save(&town)?;
    assert_eq!((Format::of(&model)?, Format::of(&town)?), (Format::Binary, Format::Xml));

    let top = cart.root().children()[0];
    let prefabs = [Prefab::load(&model)?, Prefab::of(cart, top).unwrap()].map(|prefab| Class::prefab(&prefab));
    let classes = [Class::named("Part"), Class::unchecked("Hoverpad")].into_iter().chain(prefabs);
    assert!(classes.clone().map(|class| class.name().is_some()).eq([true, true, false, false]));
    let workspace = Template::new(Class::existing("Workspace")).children(classes.map(Template::new));
    let (_, view, node) = mount(RobloxHost::load(&town)?, workspace);
    let (dom, children) = (view.host().dom(), view.host().instance(node).unwrap().children());
    let names = children.iter().map(|&child| dom.get_by_ref(child).unwrap().name.as_str());
    assert!(names.eq(["Part", "Hoverpad", "Cart", "Cart"]));
    Ok(())
}

/// Keeps the names of the references that it is given.
#[derive(Default)]
struct References(Vec<String>);

impl Host for References {
    type Kind = Class;

    fn create(&mut self, _: NodeId, _: &Class, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn place(&mut self, _: NodeId, _: Option<NodeId>, _: Option<NodeId>) -> HostResult {
        Ok(())
    }

    fn destroy(&mut self, _: NodeId) -> HostResult {
        Ok(())
    }

    fn poll(&mut self, _: &mut Sink<'_>) {}
}

impl<T: mirrorset_reconcile::Data> Set<Stored<T>> for References {
    fn set(&mut self, _: NodeId, key: &Stored<T>, value: &T) -> HostResult {
        self.0.extend((value as &dyn std::any::Any).is::<NodeId>().then(|| key.name().to_owned()));
        Ok(())
    }

    fn clear(&mut self, _: NodeId, _: &Stored<T>) -> HostResult {
        Ok(())
    }
}

fn show<H: InstanceHost>(world: &mut World, host: H) -> View<H> {
    let mut view = View::new(world, host);
    view.add(world, instances()).unwrap();
    view.push(world).unwrap();
    view
}

#[test]
fn instances_are_entities() -> Outcome {
    let mut world = World::new();
    let cart = import(&mut world, &decode(br#"<roblox version="4"><Item class="Model"/></roblox>"#)?)[0];
    let mut properties = Properties::new();
    properties.set("Name", "Tag".to_owned()).set_unchecked("Shine", 7).set_target("Value", cart);
    assert_eq!((properties.name(), properties.target("Value")), (Some("Tag"), Some(cart)));
    assert_eq!((properties.get("Shine"), properties.get("never named")), (Some(&Variant::Int32(7)), None));
    assert_eq!(properties.remove("Shine"), Some(Variant::Int32(7)));
    assert!(properties.iter().map(|(name, _)| name).eq(["Name", "Value"]));

    world.spawn((Class::new("ObjectValue"), properties));
    assert_eq!(show(&mut world, References::default()).host().0, ["Value"]);
    assert_eq!(show(&mut world, MockHost::new()).node_count(), 2);
    assert_eq!(show(&mut world, RobloxHost::new()).host().dom().root().children().len(), 2);
    Ok(())
}

#[test]
fn file_problems_are_typed() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("empty.rbxm");
    let missing: FileError = load(&path).unwrap_err();
    assert!(missing.path() == path && matches!(missing.problem(), FileProblem::Io(_)));
    assert!(matches!(Format::of("notes.txt").unwrap_err().problem(), FileProblem::Extension));
    assert!(matches!(decode(b"notes"), Err(FileProblem::NotRoblox)));
    assert!(matches!(decode(&CART[..100]), Err(FileProblem::Damaged(_))));

    let deep = format!("<roblox>{}", "<Item>".repeat(MAX_XML_DEPTH + 1));
    assert!(matches!(decode(deep.as_bytes()), Err(FileProblem::TooDeep { limit: MAX_XML_DEPTH, .. })));
    let bell = place(InstanceBuilder::new("Part").with_name("\x07"));
    assert!(matches!(encode(&bell, Format::Xml), Err(FileProblem::Unwritable(_))));
    RobloxHost::<Class>::new().save(&path)?;
    assert!(matches!(Prefab::load(&path).unwrap_err().problem(), FileProblem::Empty));
    Ok(())
}

fn cause(result: Result<(), HostError>) -> ModelError {
    result.unwrap_err().downcast_ref::<ModelError>().unwrap().clone()
}

#[test]
fn refused_properties_are_typed() {
    use ModelError::{AttributeName, AttributeType, NotSaved, Replaced, UnknownItem, UnknownProperty, WrongType};

    let (_, mut view, part) = mount(RobloxHost::new(), Template::new(Class::new("Part")));
    let host = view.host_mut();
    let mut refusal = |name, value: Variant| cause(host.edit(part, Field::<Variant>::new(name), value));
    let is = |class: String, property: String, expected: &str| format!("{class}.{property}") == expected;

    let UnknownProperty { class, property, suggestion, .. } = refusal("anchored", true.into()) else { panic!() };
    assert!(is(class, property, "Part.anchored") && suggestion == Some("Anchored"));
    let NotSaved { class, property, .. } = refusal("Position", true.into()) else { panic!() };
    assert!(is(class, property, "Part.Position"));
    let WrongType { class, property, expected, found, .. } = refusal("Anchored", 1.into()) else { panic!() };
    assert!(is(class, property, "Part.Anchored") && (expected, found) == (VariantType::Bool, VariantType::Int32));
    let Replaced { class, property, replacement, .. } = refusal("BrickColor", BrickColor::Alder.into()) else {
        panic!()
    };
    assert!(is(class, property, "Part.BrickColor") && replacement == "Color");
    let UnknownItem { name, item, items, .. } = refusal("Shape", "Cube".into()) else { panic!() };
    assert!(name == "PartType" && item.contains("Cube") && items.contains(&"Block"));

    assert_eq!(cause(host.edit(part, Attribute::<bool>::new("a b"), true)), AttributeName("a b".into()));
    let reference = cause(host.edit(part, Attribute::<Ref>::new("Goal"), Ref::none()));
    assert!(matches!(reference, AttributeType { name, found: VariantType::Ref, .. } if name == "Goal"));
}

#[test]
fn refused_structure_is_typed() -> Outcome {
    let host = || RobloxHost::from_dom(place(InstanceBuilder::new("Workspace")));
    let absent = host().under(["Lighting"]).unwrap_err();
    assert!(
        matches!(absent, ModelError::NoSuchChild { parent, name, .. } if parent == "DataModel" && name == "Lighting")
    );

    let (_, mut view, node) = mount(host().under(["Workspace"])?, Template::new(Class::new("Part")));
    let host = view.host_mut();
    let (part, workspace) = host.instance(node).map(|part| (part.referent(), part.parent())).unwrap();
    let misspelt = cause(host.create(node, &Class::new("Prat"), None));
    assert!(matches!(misspelt, ModelError::UnknownClass { class, suggestion: Some("Part"), .. } if class == "Prat"));
    assert_eq!(host.set_parent(part, part), Err(ModelError::Cycle));
    assert_eq!(host.remove(workspace), Err(ModelError::Mount));
    host.remove(part)?;
    assert_eq!(host.remove(part), Err(ModelError::Missing));
    assert!(ModelError::NotASibling.to_string().contains("not a child"));
    Ok(())
}

#[path = "surface/adoption.rs"]
mod adoption;
