format: 1
description: What the packs of Romance languages share
extends: ud
abstract: true
