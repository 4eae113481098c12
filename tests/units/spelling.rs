use bogorvm_base::spelling::*;

#[test]
fn a_package_only_chooses_between_namesakes() {
    let among = ["com.example.bank.Transfer", "com.example.shop.Transfer"];
    let meant = |given| nearest_class(given, among);
    assert_eq!(meant("com.example.shop.Trasnfer"), Some(among[1]));
    assert_eq!(meant("com.example.shop.Deposit"), None);
}

#[test]
fn both_parts_of_a_test_have_to_be_near() {
    let tests = ["shop.CartTest#adds".to_owned(), "shop.CartTest#removes".to_owned()];
    let meant = ["CratTest", "CartTest#add", "CratTest#removes", "CartTest#pays"].map(|it| nearest_test(it, &tests));
    assert_eq!(meant, [Some("shop.CartTest".to_owned()), Some(tests[0].clone()), Some(tests[1].clone()), None]);
}
