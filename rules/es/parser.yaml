# Evidence for and against the guess that lines of "label: text" are a transcript.
field-labels:
  - '(?:de|para|cco?|asunto|enviado|fecha|hora|lugar|título|autor|nombre|edad|dirección|teléfono|nota|aviso)s?'
  - '(?:ejemplo|término|definición|descripción|resumen|objetivo|método|resultado|conclusión|motivo.*|antecedente)s?'
  - '(?:historia|exploración|evaluación|diagnóstico|tratamiento|plan|paso|día|lunes|martes|miércoles|jueves)s?'
  - '(?:viernes|sábado|domingo)s?'
dialogue-markers:
  - '(?i)\b(?:yo|me|mis?|mí|conmigo|tú|te|tus?|ti|contigo|usted(?:es)?|nos|[nv]osotr[oa]s)\b'
  - '(?i)\b(?:hola|gracias|sí|adiós|soy|eres|estoy|estás|tengo|tienes|he|has)\b'
