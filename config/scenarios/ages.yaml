# One village lives through four eras. Its people, stores and memories carry over.
world: village
eras: [primitive, medieval, modern, present]
