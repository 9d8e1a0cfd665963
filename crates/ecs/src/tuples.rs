/// Calls a macro for each tuple length from 1 to 12, with a type parameter and a field index for
/// each element.
macro_rules! for_each_tuple {
    ($apply:ident) => {
        $apply!(A 0);
        $apply!(A 0, B 1);
        $apply!(A 0, B 1, C 2);
        $apply!(A 0, B 1, C 2, D 3);
        $apply!(A 0, B 1, C 2, D 3, E 4);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10);
        $apply!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);
    };
}

pub(crate) use for_each_tuple;
