format: 1
description: English novels, in LitBank's scheme, with each character one entity across a whole book
extends: en
scheme: litbank
inherit-classifiers: false
