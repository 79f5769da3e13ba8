# Where tables.npz came from. Written by `corefsieve train`, and never read.
made-by: corefsieve 0.1.0
credit: 'Learned from the training part of OntoGUM (Zhu, Pradhan and Zeldes 2021), from GUM by Amir Zeldes and its annotators
  at Georgetown University, CC BY 4.0. The pronoun ranker also learned from the development part of GAP (Webster, Recasens,
  Axelrod and Baldridge 2018), Apache-2.0. Rebuild with: python -m benchmarks rebuild'
scheme: ontonotes
documents: 177
words: 177410
genres: {academic: 14, bio: 16, conversation: 11, court: 5, essay: 5, fiction: 15, interview: 15, letter: 8, news: 20, podcast: 6,
  speech: 11, textbook: 11, vlog: 11, voyage: 14, whow: 15}
tables:
  corefers: {counts: mentions by mention.head.key if not mention.is_name, rows: 1356}
  kind_corefers: {counts: mentions by mention.kind, rows: 201}
  kind_refers_back: {counts: anaphors by mention.kind, rows: 201}
  string_pair: {counts: pairs by mention.string, rows: 1033}
  head_pair: {counts: pairs by mention.heads, rows: 28899}
  learned_gender: {counts: values Masc Fem Neut by mention.heads, rows: 147}
  learned_number: {counts: values Sing Plur by mention.head.core.lower if mention.is_nominal and not mention.is_coordination,
    rows: 230}
  learned_animacy: {counts: values Anim Inan by mention.heads, rows: 293}
files: [GUM_academic_art.conllu, GUM_academic_census.conllu, GUM_academic_economics.conllu, GUM_academic_enjambment.conllu,
  GUM_academic_epistemic.conllu, GUM_academic_games.conllu, GUM_academic_huh.conllu, GUM_academic_implicature.conllu, GUM_academic_lighting.conllu,
  GUM_academic_mutation.conllu, GUM_academic_replication.conllu, GUM_academic_salinity.conllu, GUM_academic_theropod.conllu,
  GUM_academic_thrones.conllu, GUM_bio_bernoulli.conllu, GUM_bio_chao.conllu, GUM_bio_enfant.conllu, GUM_bio_fillmore.conllu,
  GUM_bio_galois.conllu, GUM_bio_goode.conllu, GUM_bio_gordon.conllu, GUM_bio_hadid.conllu, GUM_bio_higuchi.conllu, GUM_bio_holt.conllu,
  GUM_bio_jerome.conllu, GUM_bio_marbles.conllu, GUM_bio_moreau.conllu, GUM_bio_nida.conllu, GUM_bio_padalecki.conllu, GUM_bio_theodorus.conllu,
  GUM_conversation_artist.conllu, GUM_conversation_atoms.conllu, GUM_conversation_blacksmithing.conllu, GUM_conversation_christmas.conllu,
  GUM_conversation_erasmus.conllu, GUM_conversation_family.conllu, GUM_conversation_gossip.conllu, GUM_conversation_scientist.conllu,
  GUM_conversation_toys.conllu, GUM_conversation_vet.conllu, GUM_conversation_zero.conllu, GUM_court_carpet.conllu, GUM_court_equality.conllu,
  GUM_court_fire.conllu, GUM_court_prince.conllu, GUM_court_property.conllu, GUM_essay_distraction.conllu, GUM_essay_dividends.conllu,
  GUM_essay_food.conllu, GUM_essay_ghost.conllu, GUM_essay_sexlife.conllu, GUM_fiction_claus.conllu, GUM_fiction_error.conllu,
  GUM_fiction_frankenstein.conllu, GUM_fiction_garden.conllu, GUM_fiction_giants.conllu, GUM_fiction_honour.conllu, GUM_fiction_moon.conllu,
  GUM_fiction_oversite.conllu, GUM_fiction_pag.conllu, GUM_fiction_pixies.conllu, GUM_fiction_rose.conllu, GUM_fiction_sneeze.conllu,
  GUM_fiction_time.conllu, GUM_fiction_veronique.conllu, GUM_fiction_wedding.conllu, GUM_interview_ants.conllu, GUM_interview_brotherhood.conllu,
  GUM_interview_chomsky.conllu, GUM_interview_cocktail.conllu, GUM_interview_daly.conllu, GUM_interview_dungeon.conllu, GUM_interview_herrick.conllu,
  GUM_interview_licen.conllu, GUM_interview_mcguire.conllu, GUM_interview_mckenzie.conllu, GUM_interview_messina.conllu, GUM_interview_onion.conllu,
  GUM_interview_peres.conllu, GUM_interview_shalev.conllu, GUM_interview_stardust.conllu, GUM_letter_conference.conllu, GUM_letter_flood.conllu,
  GUM_letter_gorbachev.conllu, GUM_letter_marcie.conllu, GUM_letter_marcie2.conllu, GUM_letter_marcie3.conllu, GUM_letter_roomers.conllu,
  GUM_letter_zora.conllu, GUM_news_afghan.conllu, GUM_news_asylum.conllu, GUM_news_clock.conllu, GUM_news_crane.conllu, GUM_news_defector.conllu,
  GUM_news_election.conllu, GUM_news_expo.conllu, GUM_news_flag.conllu, GUM_news_hackers.conllu, GUM_news_ie9.conllu, GUM_news_imprisoned.conllu,
  GUM_news_korea.conllu, GUM_news_lanterns.conllu, GUM_news_questionnaire.conllu, GUM_news_soccer.conllu, GUM_news_stampede.conllu,
  GUM_news_taxes.conllu, GUM_news_warhol.conllu, GUM_news_warming.conllu, GUM_news_worship.conllu, GUM_podcast_addiction.conllu,
  GUM_podcast_brave.conllu, GUM_podcast_collaboration.conllu, GUM_podcast_llms.conllu, GUM_podcast_movie.conllu, GUM_podcast_pandemic.conllu,
  GUM_speech_albania.conllu, GUM_speech_data.conllu, GUM_speech_destiny.conllu, GUM_speech_floyd.conllu, GUM_speech_humanitarian.conllu,
  GUM_speech_maiden.conllu, GUM_speech_nixon.conllu, GUM_speech_remarks.conllu, GUM_speech_school.conllu, GUM_speech_telescope.conllu,
  GUM_speech_trump.conllu, GUM_textbook_alamo.conllu, GUM_textbook_anthropology.conllu, GUM_textbook_artwork.conllu, GUM_textbook_cognition.conllu,
  GUM_textbook_entrepreneurship.conllu, GUM_textbook_evoethics.conllu, GUM_textbook_grit.conllu, GUM_textbook_history.conllu,
  GUM_textbook_sociology.conllu, GUM_textbook_spacetime.conllu, GUM_textbook_stats.conllu, GUM_vlog_appearance.conllu, GUM_vlog_college.conllu,
  GUM_vlog_covid.conllu, GUM_vlog_exams.conllu, GUM_vlog_hair.conllu, GUM_vlog_hiking.conllu, GUM_vlog_lipstick.conllu, GUM_vlog_mermaid.conllu,
  GUM_vlog_pizzeria.conllu, GUM_vlog_pregnant.conllu, GUM_vlog_wine.conllu, GUM_voyage_chatham.conllu, GUM_voyage_cleveland.conllu,
  GUM_voyage_cuba.conllu, GUM_voyage_fortlee.conllu, GUM_voyage_guadeloupe.conllu, GUM_voyage_isfahan.conllu, GUM_voyage_lodz.conllu,
  GUM_voyage_merida.conllu, GUM_voyage_phoenix.conllu, GUM_voyage_socotra.conllu, GUM_voyage_sydfynske.conllu, GUM_voyage_thailand.conllu,
  GUM_voyage_tulsa.conllu, GUM_voyage_york.conllu, GUM_whow_arrogant.conllu, GUM_whow_ballet.conllu, GUM_whow_basil.conllu,
  GUM_whow_chicken.conllu, GUM_whow_cupcakes.conllu, GUM_whow_elevator.conllu, GUM_whow_flirt.conllu, GUM_whow_glowstick.conllu,
  GUM_whow_languages.conllu, GUM_whow_packing.conllu, GUM_whow_parachute.conllu, GUM_whow_procrastinating.conllu, GUM_whow_quidditch.conllu,
  GUM_whow_quinoa.conllu, GUM_whow_skittles.conllu]
