# Evidence for and against the guess that lines of "label: text" are a transcript.
field-labels:
  - '(?:de|à|pour|cci?|objet|sujet|envoyé|date|heure|lieu|titre|auteur|nom|âge|adresse|téléphone|note|remarque)s?'
  - '(?:exemple|terme|définition|description|résumé|objectif|méthode|résultat|conclusion|motif.*|antécédent)s?'
  - '(?:histoire|examen|évaluation|diagnostic|traitement|plan|étape|jour|(?:lun|mar|mercre|jeu|vendre|same)di)s?'
  - '(?:dimanche)s?'
dialogue-markers:
  - '(?i)\b(?:je|[jmt](?=[''’])|me|moi|mon|ma|mes|tu|te|toi|ton|ta|tes|nous|notre|vous|votre)\b'
  - '(?i)\b(?:bonjour|salut|merci|oui)\b'
