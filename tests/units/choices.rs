use bogorvm_bir::model::machine::choices::*;

#[test]
fn every_way_comes_once_although_later_choices_depend_on_earlier_ones() {
    let (mut way, mut found) = (Some(0), Vec::new());
    while let Some(number) = way {
        let mut chooser = Chooser::new(number);
        let first = chooser.choose(3).unwrap();
        found.push([vec![first], (0..first).map(|_| chooser.choose(2).unwrap()).collect()].concat());
        way = chooser.next_way;
    }
    assert_eq!(found, [&[0][..], &[1, 0], &[1, 1], &[2, 0, 0], &[2, 0, 1], &[2, 1, 0], &[2, 1, 1]]);
}
