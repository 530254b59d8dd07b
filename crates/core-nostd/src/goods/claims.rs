//! Claims: players' flags that keep autonomous agents away from a node or a store.

use crate::{
    Claims, Interrupt, Issuer, Refusal,
    state::{Sim, Site},
};

impl Sim<'_> {
    pub(crate) fn claim(&mut self, issuer: Issuer, site: Site) -> Result<(), Refusal> {
        let (claims, count) = (self.claims(site), self.derived.claims[Claims::bit(issuer)]);
        if claims.contains(issuer) {
            return Ok(());
        }
        if issuer != Issuer::Admin && self.header.limits.claims.is_some_and(|cap| count >= cap) {
            return Err(Refusal::TooManyClaims);
        }
        self.derived.claims[Claims::bit(issuer)] += 1;
        self.set_claims(site, claims.with(issuer));
        self.turn_away(site, Interrupt::Claimed, |sim, agent| sim.kind(agent).autonomous);
        Ok(())
    }

    /// Takes away one claimant's flag, if it is there.
    pub(crate) fn release(&mut self, issuer: Issuer, site: Site) {
        if self.claims(site).contains(issuer) {
            self.derived.claims[Claims::bit(issuer)] -= 1;
            self.set_claims(site, self.claims(site).without(issuer));
        }
    }

    pub(crate) fn release_all(&mut self, site: Site) {
        self.claims(site).iter().for_each(|issuer| self.release(issuer, site));
    }

    fn set_claims(&mut self, site: Site, claims: Claims) {
        match site {
            Site::Node(node) => self.edit_node(node, |node| node.claims = claims),
            Site::Store(store) => {
                self.stores[store].claims = claims;
                self.store_changed(store);
            }
        }
    }
}
