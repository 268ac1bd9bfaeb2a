// Declared on lines and columns that the including file lacks.
#define COUNTERS uint hits; uint misses;
















struct Tile {
                                        vec4 bounds;
    COUNTERS
};
