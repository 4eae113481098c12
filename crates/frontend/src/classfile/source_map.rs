//! The source maps of JSR 45, as far as kotlinc uses them.
//!
//! kotlinc gives inlined code line numbers past the end of the file. Its `KotlinDebug` stratum leads from those to the
//! call that was inlined.

use super::ClassDef;

impl ClassDef {
    /// The line of the class's own source file that a line number in its code stands for.
    pub fn source_line(&self, line: u32) -> u32 {
        let map = self.attributes.find("SourceDebugExtension");
        map.and_then(|map| inlined_at(&String::from_utf8_lossy(map.rest()), line)).unwrap_or(line)
    }
}

pub fn inlined_at(map: &str, line: u32) -> Option<u32> {
    let stratum = map.lines().skip_while(|&text| text != "*S KotlinDebug");
    let entries = stratum.skip_while(|&text| text != "*L").skip(1).take_while(|text| !text.starts_with('*'));
    entries.filter_map(|entry| apply(entry, line)).next()
}

/// An entry is `INPUT[#FILE][,REPEATS]:OUTPUT[,STRIDE]`. In this stratum the file is the class's own.
fn apply(entry: &str, line: u32) -> Option<u32> {
    let (input, output) = entry.split_once(':')?;
    let (input, repeats) = input.split_once(',').unwrap_or((input, "1"));
    let (output, stride) = output.split_once(',').unwrap_or((output, "1"));
    let input = input.split_once('#').map_or(input, |(input, _)| input);
    let [input, repeats, output, stride] = [input, repeats, output, stride].map(|number| number.parse::<u32>().ok());
    let index = line.checked_sub(output?)?.checked_div(stride?)?;
    input?.checked_add(index).filter(|_| Some(index) < repeats)
}
