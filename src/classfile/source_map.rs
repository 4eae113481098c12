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

fn inlined_at(map: &str, line: u32) -> Option<u32> {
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

#[cfg(test)]
mod tests {
    use super::inlined_at;

    #[test]
    fn inlined_lines_lead_to_their_call() {
        let map = "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\nAKt\n*L\n1#1,40:1\n1563#2:41\n1634#2,3:42\n\
                   *S KotlinDebug\n*F\n+ 1 A.kt\nAKt\n*L\n36#1:41\n20#1:42,3\n7#1,2:45\n9:47,0\nnonsense\n*E\n";
        let found = [40, 41, 42, 44, 45, 46, 47].map(|line| inlined_at(map, line));
        assert_eq!(found, [None, Some(36), Some(20), Some(20), Some(7), Some(8), None]);
    }
}
