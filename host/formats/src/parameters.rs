//! Parameters to tune, as OpenBench writes them: `name, int, value, min, max, c_end, r_end`.

use std::collections::HashSet;
use std::fmt;

use broodmate_base::{Error, Lines, Result, plain_number};

const MAX_PARAMETERS: usize = 10_000;
const FORM: &str =
    "write `name, int, value, min, max, c_end, r_end`, like `Margin, int, 60, 30, 150, 6, 0.002`";

/// Whether a parameter takes only whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// `int`.
    Int,
    /// `float`.
    Float,
}

/// One parameter. It displays as its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// The name of an engine's option, or of a genome's value.
    pub name: String,
    /// Its type.
    pub kind: NumberKind,
    /// Its value, which need not be whole even if its type is.
    pub value: f64,
    /// Its least value.
    pub min: f64,
    /// Its greatest value.
    pub max: f64,
    /// SPSA's perturbation at the end.
    pub c_end: f64,
    /// SPSA's learning rate at the end, `a / c²`.
    pub r_end: f64,
    /// The line that it was read from.
    pub line: usize,
}

/// The parameters of a file.
pub struct ParameterFile {
    /// The file's name, for messages.
    pub name: String,
    /// At least one.
    pub parameters: Vec<Parameter>,
}

impl ParameterFile {
    /// Reads one parameter a line. Fields may also be separated by semicolons or tabs, and a title,
    /// a header row and `#` comments are skipped.
    pub fn read(mut lines: Lines) -> Result<Self> {
        lines.skip_title(|line| {
            let fields = fields(line);
            fields.len() > 2 && fields[2..].iter().any(|field| number(field).is_some())
        })?;
        let (mut parameters, mut names) = (Vec::new(), HashSet::new());
        while lines.advance()? {
            let (fields, line) = (fields(lines.content()), lines.number());
            if fields.is_empty() {
                continue;
            }
            let located = |error: Error| error.at(lines.location(line));
            let parameter = Parameter::parse(&fields, line).map_err(located)?;
            if !names.insert(parameter.name.to_lowercase()) {
                let error = Error::new(format!("`{}` is here twice", parameter.name));
                return Err(located(error.help("remove one of its lines")));
            } else if parameters.len() == MAX_PARAMETERS {
                let error = Error::new(format!("a file may hold {MAX_PARAMETERS} parameters"));
                return Err(located(error.help("tune fewer at once")));
            }
            parameters.push(parameter);
        }
        if parameters.is_empty() {
            return Err(Error::new("there is no parameter here").at(lines.name()).help(FORM));
        }
        Ok(Self { name: lines.name().into(), parameters })
    }
}

/// The fields of a row, without quotes, or empty ones at its end.
fn fields(line: &str) -> Vec<String> {
    let separator = [b'\t', b';'].into_iter().find(|separator| line.as_bytes().contains(separator));
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).delimiter(separator.unwrap_or(b',')).buffer_capacity(256);
    let row =
        reader.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    let mut fields: Vec<String> =
        row.iter().map(|field| field.trim().trim_matches('"').into()).collect();
    fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
    fields
}

fn number(text: &str) -> Option<f64> {
    plain_number(text).parse().ok().filter(|number: &f64| number.abs() <= 1e9)
}

impl Parameter {
    fn parse(fields: &[String], line: usize) -> Result<Self> {
        let [name, kind, numbers @ ..] = fields else { return Err(wrong_count(fields)) };
        let numbers: &[String; 5] = numbers.try_into().map_err(|_| wrong_count(fields))?;
        let kind = match &*kind.to_lowercase() {
            "int" => NumberKind::Int,
            "float" => NumberKind::Float,
            _ => {
                return Err(
                    Error::new(format!("`{kind:.40}` is no type")).help("write int or float")
                );
            }
        };
        let [value, min, max, c_end, r_end] = numbers.each_ref().map(|text| {
            number(text)
                .ok_or_else(|| Error::new(format!("`{text:.40}` is not a number")).help(FORM))
        });
        let (value, min, max, c_end, r_end) = (value?, min?, max?, c_end?, r_end?);
        let (cause, help) = if name.is_empty() || name.contains(char::is_control) {
            ("this parameter has no usable name", FORM)
        } else if !(min <= value && value <= max && min < max) {
            ("the value is not between the minimum and the maximum", FORM)
        } else if kind == NumberKind::Int && (min.fract() != 0.0 || max.fract() != 0.0) {
            ("the ends of an int are not whole numbers", "round them, or write float")
        } else if c_end < 1e-9 || r_end <= 0.0 {
            ("c_end and r_end must be above 0", "try a twentieth of the range, and 0.002")
        } else {
            return Ok(Self { name: name.clone(), kind, value, min, max, c_end, r_end, line });
        };
        Err(Error::new(cause).help(help))
    }

    /// Its value, rounded if it is an `int`.
    pub fn rounded(&self) -> f64 {
        self.round(self.value)
    }

    fn round(&self, value: f64) -> f64 {
        // Adding 0 turns -0 into 0.
        if self.kind == NumberKind::Int { value.round() + 0.0 } else { value }
    }

    /// `value` as an engine is sent it.
    pub fn show(&self, value: f64) -> String {
        match self.kind {
            NumberKind::Int => self.round(value).to_string(),
            NumberKind::Float => (value as f32).to_string(),
        }
    }
}

fn wrong_count(fields: &[String]) -> Error {
    Error::new(format!("this line has {} fields, not 7", fields.len())).help(FORM)
}

impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, kind, value, min, max, c_end, r_end, .. } = self;
        let kind = if *kind == NumberKind::Int { "int" } else { "float" };
        let quote = if name.contains(',') { "\"" } else { "" };
        let value = self.show(*value);
        write!(out, "{quote}{name}{quote}, {kind}, {value}, {min}, {max}, {c_end}, {r_end}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        let file = ParameterFile::read(Lines::from_text("file", text))?;
        Ok(file.parameters.iter().map(|parameter| format!("{parameter}\n")).collect())
    }

    #[test]
    fn a_spreadsheets_file_reads_as_the_plain_one() {
        let plain =
            "Skill Level, int, 3, 0, 20, 2.5, 0.002\nScale, float, -1.5, -2, 2, 0.1, 0.01\n";
        let saved = "Tuning\nname;type;value;min;max;c_end;r_end\n\"Skill Level\";INT;3,0;0;20;2,5;0,002;\n;;;\nScale;Float;-1,5;-2;2;0,1;0,01";
        assert_eq!([read(plain).unwrap(), read(saved).unwrap()], [plain; 2]);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (line, cause) in [
            ("B, int, 3, 0, 20, 2", "6 fields"),
            ("B, int, 30, 0, 20, 2, 0.1", "not between"),
            ("B, int, 3, 0, 20, 0, 0.1", "above 0"),
            ("B, int, nan, 0, 20, 1, 0.1", "not a number"),
            ("a, int, 3, 0, 20, 2, 0.1", "twice"),
        ] {
            let error = read(&format!("A, int, 1, 0, 2, 1, 1\n{line}")).unwrap_err().to_string();
            assert!(error.starts_with("file:2") && error.contains(cause), "{error}");
        }
    }
}
