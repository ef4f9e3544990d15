"""Case-based reasoners in a repeated finite game (the N-CBR model), solved from the rules of play."""
