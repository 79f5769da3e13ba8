format: 1
description: English biomedical articles, with gene names, biotypes and abbreviations
extends: en
scheme: craft
inherit-classifiers: false
