# An era for a village: bows, carts and granaries, with hard winters and plague.
world: village
days: 120
tools: 1.5
load: 25
spoilage: 0.01
seasons: [1.1, 1.3, 1.1, 0.4]
prey:
  deer: {ground: forest, look: [1, 0, 0, 1, 1, 0, 1, 0], size: 0.3, chance: 0.2, food: 10}
predators:
  wolf: {chance: 0.04}
calamities:
  drought: {chance: 0.008, days: 30, game: {forest: 0.2, river: 0.2}}
  plague: {chance: 0.005, days: 20, harm: 0.6}
  fire: {chance: 0.005, spoils: 0.8}
