//! What a run can be written as: an agent's reasons, JSON, a CSV time series, and a log of
//! events. Names stay text in all of them.

mod census;
mod economy;
mod events;
mod explanation;
mod json;
mod layout;
mod series;
mod share;
mod summary;
mod tally;
mod terrain;

pub use census::Census;
#[doc(hidden)]
pub use economy::{workplace_state, write_outlook, write_survey};
pub use events::write_event;
pub use explanation::write_explanation;
#[doc(hidden)]
pub use explanation::{nearest_work, no_meal_text, reason_text};
pub use json::write_json;
pub(crate) use layout::game_time;
pub use series::Series;
#[doc(hidden)]
pub use share::Share;
#[doc(hidden)]
pub use summary::{Speed, write_needs, write_state, write_summary};
#[doc(hidden)]
pub use tally::Tally;

/// The name and the value of each innermost field of the state of a world's game.
#[doc(hidden)]
pub fn game_fields(world: &thorp_core::View<'_>) -> Vec<[String; 2]> {
    let mut fields = Vec::new();
    if let Some(state) = crate::game::State::of(world) {
        state.each_field("", &mut |name, value| {
            fields.push([name.trim_start_matches('.').into(), value.to_string()])
        });
    }
    fields
}
