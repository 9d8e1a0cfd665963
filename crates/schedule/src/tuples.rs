/// Calls a macro for each tuple length from 0 to 12, with a type parameter and a field index for
/// each element.
macro_rules! for_each_tuple {
    ($apply:ident) => {
        for_each_tuple!($apply [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($apply:ident [$($P:ident $field:tt)*]) => {
        $apply!($($P $field),*);
    };
    ($apply:ident [$($P:ident $field:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        $apply!($($P $field),*);
        for_each_tuple!($apply [$($P $field)* $Next $next] $($rest)*);
    };
}

pub(crate) use for_each_tuple;
