format: 1
description: French, from Universal Dependencies trees, or raw text with --parser fr_core_news_md
language: fr
script: "[A-Za-zÀ-ÿŒœ]"
extends: romance
scheme: democrat
