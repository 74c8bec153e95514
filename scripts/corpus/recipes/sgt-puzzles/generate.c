/* Generates and solves a puzzle of each of the first presets of every game. */
#include <stdio.h>

#include "puzzles.h"

static void play(const game *puzzle, game_params *params) {
    random_state *random = random_new("seed", 4);
    char *hint = NULL;
    char *description = puzzle->new_desc(params, random, &hint, false);
    const char *error = puzzle->validate_desc(params, description);
    game_state *state = puzzle->new_game(NULL, params, description);
    char *solution = puzzle->solve(state, state, NULL, &error);
    game_state *solved = solution ? puzzle->execute_move(state, solution) : NULL;
    printf("%s %s %s\n", puzzle->name, description, solved ? solution : "unsolved");
}

int main(void) {
    for (int i = 0; i < gamecount; i++) {
        const game *puzzle = gamelist[i];
        char *name;
        game_params *params = puzzle->default_params();
        play(puzzle, params);
        for (int n = 0; n < 8 && puzzle->fetch_preset && puzzle->fetch_preset(n, &name, &params); n++)
            play(puzzle, params);
    }
    return 0;
}
