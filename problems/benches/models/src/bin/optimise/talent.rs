//! Talent scheduling: the order of scenes that costs least, when each actor is paid from their
//! first scene to their last.

use tremaux::{Bits, Dice};

use crate::model::Model;

const ACTORS: usize = 10;

struct Scene {
    cast: u64,
    days: i64,
    /// What its own cast costs.
    least_cost: i64,
}

pub struct Talent {
    scenes: Vec<Scene>,
    wages: Vec<i64>,
}

fn daily_cost(wages: &[i64], actors: u64) -> i64 {
    Bits(actors).map(|actor| wages[actor as usize]).sum()
}

impl Talent {
    pub fn random(scenes: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let wages: Vec<_> = (0..ACTORS).map(|_| dice.between(1, 100) as i64).collect();
        let scene = |_| {
            let cast = (0..ACTORS).filter(|_| dice.chance(0.35)).map(|actor| 1 << actor).sum();
            let days = dice.between(1, 5) as i64;
            Scene { cast, days, least_cost: days * daily_cost(&wages, cast) }
        };
        Self { scenes: (0..scenes).map(scene).collect(), wages }
    }

    fn cast(&self, scenes: u64) -> u64 {
        Bits(scenes).fold(0, |cast, scene| cast | self.scenes[scene as usize].cast)
    }

    fn all_scenes(&self) -> u64 {
        (1 << self.scenes.len()) - 1
    }
}

#[derive(Clone, Copy)]
pub struct Shoot {
    left: u64,
    /// The actors who have begun and have a scene left.
    waiting: u64,
}

impl Model for Talent {
    type State = Shoot;
    type Key = u64;

    fn start(&self) -> Shoot {
        Shoot { left: self.all_scenes(), waiting: 0 }
    }
    fn steps(&self, shoot: &Shoot) -> impl Iterator<Item = u32> {
        Bits(shoot.left)
    }
    fn after(&self, shoot: &Shoot, scene: u32) -> (Shoot, i64) {
        let left = shoot.left ^ 1 << scene;
        let scene = &self.scenes[scene as usize];
        let paid = shoot.waiting | scene.cast;
        (
            Shoot { left, waiting: paid & self.cast(left) },
            scene.days * daily_cost(&self.wages, paid),
        )
    }
    fn is_done(&self, shoot: &Shoot) -> bool {
        shoot.left == 0
    }
    fn least_rest(&self, shoot: &Shoot) -> i64 {
        Bits(shoot.left).map(|scene| self.scenes[scene as usize].least_cost).sum()
    }
    fn key(&self, shoot: &Shoot) -> u64 {
        shoot.left
    }
}
