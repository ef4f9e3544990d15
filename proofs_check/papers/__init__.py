"""The bundled papers, one package each."""
