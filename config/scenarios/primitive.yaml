# An era for a village: bare hands, slow healing, and weather that comes when it will.
world: village
days: 120
spoilage: 0.04
healing_days: 6
lethality: 0.05
predators:
  crocodile: {ground: river, look: [0, 1, 0, 1, 0, 1, 1, 0], size: 0.6, chance: 0.01, danger: 0.3, harm: 0.7}
calamities:
  drought: {chance: 0.012, days: 30, game: {forest: 0.15, river: 0.15}}
  flood: {chance: 0.008, days: 8, game: {river: 0}, spoils: 0.5}
