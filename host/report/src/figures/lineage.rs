//! The champion's family tree.

use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::history::RunHistory;
use crate::plot::{Plot, Point, Style};

pub(crate) fn figure(run: &RunHistory) -> Markup {
    if run.lineage.is_empty() {
        return html! {};
    }
    let champion = run.champion.id;
    let point =
        |id: u64, generation: usize| Point::at(id as f64 - champion.0 as f64, generation as f64);
    let mut points = BTreeMap::from([(champion, point(champion.0, 0))]);
    let mut plot = Plot::new("births before the champion's", "generations back");
    for (generation, links) in (1..).zip(&run.lineage) {
        for &[child, parent] in links {
            let end = *points.entry(parent).or_insert(point(parent.0, generation));
            plot.add_in(0, "", Style::Faint, [points[&child], end]);
        }
    }
    plot.add_in(0, "ancestor", Style::Dots(6), points.values().copied());
    plot.add_in(1, format!("champion {champion}"), Style::Dots(11), [points[&champion]]);
    plot.figure(
        "The champion's lineage",
        "Lines join children to their parents. An ancestor far to the left of its \
child lived long, and one with many lines founded a family.",
    )
}
