use bogorvm_frontend::classfile::descriptor::*;

#[test]
fn splits_a_method_descriptor() {
    let method = "(I[[JLa/B;[La)b;)[Lc;";
    assert_eq!(parameters(method).collect::<Vec<_>>(), ["I", "[[J", "La/B;", "[La)b;"]);
    assert_eq!(result(method), "[Lc;");
    assert_eq!(source_name("[[La/B;"), "a.B[][]");
}
