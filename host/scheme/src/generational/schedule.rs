//! A setting that changes from generation to generation.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use broodmate_base::{Error, Result, plain_number};
use broodmate_model::{Settings, Step};

/// A piecewise-constant value, written like `0.2; 0.6 from 28; 0.2 from 90`. Generations count from
/// 1.
pub(crate) struct SettingSchedule<T>(Vec<(Step, T)>);

impl<T: Copy + Display + FromStr + PartialOrd> SettingSchedule<T> {
    pub fn read(
        settings: &mut Settings,
        name: &'static str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<Self> {
        let stage = |text: &str| {
            let (value, generation) = text.split_once(" from ").unwrap_or((text, "1"));
            let value =
                plain_number(value.trim()).parse().ok().filter(|value| range.contains(value))?;
            Some((Step(generation.trim().parse::<u64>().ok()?.checked_sub(1)?), value))
        };
        settings.word(name, &default.to_string(), |text| {
            let stages: Option<Vec<_>> = text.split(';').map(stage).collect();
            let in_order = |stages: &Vec<(Step, T)>| {
                stages[0].0 == Step(0) && stages.is_sorted_by(|a, b| a.0 < b.0)
            };
            stages.filter(in_order).map(Self).ok_or_else(|| {
                let (low, high) = (range.start(), range.end());
                Error::new(format!("`{name}` cannot be `{text}`")).help(format!(
                    "give a value from {low} to {high}, and any changes in order, like `{default}; {high} from 30`"
                ))
            })
        })
    }

    pub fn at(&self, step: Step) -> T {
        self.0[self.0.partition_point(|&(from, _)| from <= step) - 1].1
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.0.iter().map(|&(_, value)| value)
    }
}
