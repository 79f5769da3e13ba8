format: 1
description: Any language with Universal Dependencies trees, from tags, features and relations alone
language: und
needs: [trees, upos]
scheme: corefud
