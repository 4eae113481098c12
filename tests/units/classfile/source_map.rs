use bogorvm_frontend::classfile::source_map::inlined_at;

#[test]
fn inlined_lines_lead_to_their_call() {
    let map = "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\nAKt\n*L\n1#1,40:1\n1563#2:41\n1634#2,3:42\n\
               *S KotlinDebug\n*F\n+ 1 A.kt\nAKt\n*L\n36#1:41\n20#1:42,3\n7#1,2:45\n9:47,0\nnonsense\n*E\n";
    let found = [40, 41, 42, 44, 45, 46, 47].map(|line| inlined_at(map, line));
    assert_eq!(found, [None, Some(36), Some(20), Some(20), Some(7), Some(8), None]);
}
