format: 1
description: Spanish, from Universal Dependencies trees, or raw text with --parser es_core_news_md
language: es
script: "[A-Za-zÁÉÍÓÚÜÑáéíóúüñ]"
extends: ud
scheme: ancora
