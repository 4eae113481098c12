use bogorvm_frontend::classfile::text::*;

#[test]
fn every_code_unit_survives_encoding() {
    let units: Vec<u16> = (0..=u16::MAX).collect();
    let text = Text::from_units(units.iter().copied());
    assert!(!text.bytes().contains(&0));
    assert_eq!(text.units(), units);
}
