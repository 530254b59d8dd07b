//! Which seat a caller gets.

use super::message::{Refusal, Wish};

/// What the host knows of whoever has a seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Nobody,
    /// It has been heard since the caller came.
    There,
    /// It has been heard lately, but may be the caller itself before a crash.
    Unknown,
    /// It has been silent for long, but not for the timeout.
    Silent,
}

/// How near the caller is to the seat's last holder, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    SameAddress,
    SameMachine,
    NeverTaken,
    Stranger,
}

#[derive(Clone, Copy)]
pub(super) struct OpenSeat {
    pub(super) player: u8,
    pub(super) holder: Holder,
    pub(super) claim: Claim,
}

/// The player that the caller is to be, or `None` while that cannot be said.
///
/// One who asks for any seat gets the one that it had, and else one that nobody can want back. A silent player
/// loses its seat only to one who names that, or who calls from its machine.
pub(super) fn choose(wish: Wish, seats: &[OpenSeat]) -> Result<Option<u8>, Refusal> {
    let is_own =
        |seat: &OpenSeat| wish == Wish::Player(seat.player) || seat.claim <= Claim::SameMachine;
    let wanted =
        || seats.iter().filter(|seat| [Wish::AnyPlayer, Wish::Player(seat.player)].contains(&wish));
    let best = wanted()
        .filter(|seat| seat.holder != Holder::There)
        .min_by_key(|seat| (seat.holder != Holder::Nobody && !is_own(seat), seat.claim));
    match best {
        Some(seat)
            if seat.holder == Holder::Nobody || seat.holder == Holder::Silent && is_own(seat) =>
        {
            Ok(Some(seat.player))
        }
        Some(_) => Ok(None),
        None if wish == Wish::AnyPlayer => Err(Refusal::Full),
        None if wanted().next().is_some() => Err(Refusal::Taken),
        None => Err(Refusal::NoSuchSeat { open: seats.iter().map(|seat| seat.player).collect() }),
    }
}

#[cfg(test)]
mod tests {
    use super::{Claim::*, Holder::*, *};

    fn seat_for(wish: Wish, seats: &[(Holder, Claim)]) -> Result<Option<u8>, Refusal> {
        let seats = seats.iter().zip(1..).map(|(&(holder, claim), player)| OpenSeat {
            player,
            holder,
            claim,
        });
        choose(wish, &Vec::from_iter(seats))
    }

    #[test]
    fn any_seat_is_ones_own_and_else_one_that_nobody_had() {
        let any = |seats: &[_]| seat_for(Wish::AnyPlayer, seats);
        assert_eq!(
            any(&[(Nobody, NeverTaken), (Nobody, SameMachine), (Nobody, SameAddress)]),
            Ok(Some(3))
        );
        assert_eq!(any(&[(Nobody, NeverTaken), (Silent, SameMachine)]), Ok(Some(2)));
        assert_eq!(any(&[(Nobody, NeverTaken), (Unknown, SameMachine)]), Ok(None));
        assert_eq!(
            any(&[(Nobody, Stranger), (There, SameMachine), (Nobody, NeverTaken)]),
            Ok(Some(3))
        );
        assert_eq!(any(&[(Silent, Stranger), (Nobody, Stranger)]), Ok(Some(2)));
        assert_eq!(any(&[(Silent, Stranger), (There, Stranger)]), Ok(None));
        assert_eq!(any(&[(There, SameMachine)]), Err(Refusal::Full));
    }

    #[test]
    fn a_named_seat_is_given_unless_its_holder_is_heard() {
        let named = |player, holder| {
            seat_for(Wish::Player(player), &[(Nobody, SameAddress), (holder, Stranger)])
        };
        assert_eq!(
            [Nobody, Silent, Unknown].map(|it| named(2, it)),
            [Ok(Some(2)), Ok(Some(2)), Ok(None)]
        );
        assert_eq!(named(2, There), Err(Refusal::Taken));
        assert_eq!(named(0, Nobody), Err(Refusal::NoSuchSeat { open: vec![1, 2] }));
    }
}
