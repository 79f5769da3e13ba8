"""The document model that every format, front end and stage shares, and its serialization."""

from corefsieve.document.model import (
    NO_HEAD,
    VISIBLE,
    Document,
    Entity,
    Given,
    Mention,
    Name,
    NameSource,
    Node,
    Sentence,
    Shape,
    Source,
    Span,
    Spelling,
    Stretch,
    Words,
    annotated_entity,
    has_words,
    spaced_words,
)

__all__ = ['Document', 'Entity', 'Given', 'Mention', 'NO_HEAD', 'Name', 'NameSource', 'Node', 'Sentence', 'Shape', 'Source', 'Span', 'Spelling', 'Stretch', 'VISIBLE', 'Words', 'annotated_entity', 'has_words', 'spaced_words']
