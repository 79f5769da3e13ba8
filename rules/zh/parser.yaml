# Lemmas, and all that a segmenter or parser sees, are in simplified characters with half-width punctuation.
variants: standard-characters

# The parsers saw full-width punctuation in training.
characters: {",": "，", "，": "，", "?": "？", "？": "？", "!": "！", "！": "！", "：": "：", "；": "；",
  "（": "（", "）": "）", "「": "“", "」": "”"}

# Evidence for and against the guess that lines of "label: text" are a transcript.
field-labels:
  - '发件人|發件人|寄件者|收件人|收件者|抄送|副本|主题|主題|主旨|日期|时间|時間|地点|地點|标题|標題|作者|来源|來源|摘要|关键词|關鍵詞'
  - '姓名|性别|性別|年龄|年齡|地址|电话|電話|备注|備註|注|注意|说明|說明|主诉|主訴|现病史|現病史|既往史|病史|诊断|診斷|计划|計劃'
  - '背景|目的|方法|结果|結果|结论|結論|优点|優點|缺点|缺點|定义|定義|(?:周|週|星期)[一二三四五六日天]|第.{1,3}[天步章条條]'
dialogue-markers:
  - '[我你妳您咱吗嗎呢吧啊]|谢谢|謝謝'

# With --parser: how the trees of spaCy's Chinese models become Universal Dependencies.
relations: [dobj, etc, name, neg, nsubjpass]

conversion:
  labels:
    set:
      upos: word.treebank_upos
      deprel:
        object: obj if word is dobj
        passive-subject: nsubj:pass if word is nsubjpass
        topic: nsubj if word.deprel in ["nmod:topic", "nsubj:xsubj"]
        oblique: >-
          obl if word.deprel in ["nmod:prep", "nmod:range", "advmod:loc"] and word.parent is (VV or VA or VC or VE)
        time: obl:tmod if word.deprel == "nmod:tmod"
        name: compound if word is name or word is appos and word < word.parent
        counter: clf if word.deprel == "mark:clf"
        negation: advmod if word is neg
        unlabelled: >-
          compound if word is dep and word.parent is (NN or NR) and word < word.parent and word.parent has no child(cop)
  # The parsers learned from words that are cut finer than jieba's, such as 这 名 for 这名.
  counters:
    where: >-
      word.lemma matches /^[这那该一二两三四五六七八九十几\d]+.$/ and word.ending_1 in @measure-words
      and word < word.parent
    set:
      upos: DET if word.lemma matches /^[这那该]/ else NUM
      deprel: det if word.lemma matches /^[这那该]/ else nummod
  plurals:
    where: word.lemma == "们" and word.left is NOUN and not dominates(word, word.left)
    set:
      parent: word.left
      deprel: flat
  dotted-names:
    where: word.left.lemma == "·" or word.right.lemma == "·"
    set:
      upos: PROPN
  given-names:
    where: word is NOUN and word.left is PROPN and word.left.lemma in @surnames and not word.is_title
    set:
      upos: PROPN
