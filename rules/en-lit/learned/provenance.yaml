# Where tables.npz came from. Written by `corefsieve train`, and never read.
made-by: corefsieve 0.1.0
credit: 'Learned from LitBank (Bamman, Lewke and Mansoor 2020), CC BY 4.0, without Pride and Prejudice. Rebuild with: python
  -m benchmarks rebuild-lit'
scheme: litbank
documents: 79
words: 167435
genres: {general: 79}
tables:
  corefers: {counts: mentions by mention.head.key if not mention.is_name, rows: 311}
  kind_corefers: {counts: mentions by mention.kind, rows: 133}
  kind_refers_back: {counts: anaphors by mention.kind, rows: 133}
  string_pair: {counts: pairs by mention.string, rows: 519}
  head_pair: {counts: pairs by mention.heads, rows: 5457}
  learned_gender: {counts: values Masc Fem Neut by mention.heads, rows: 94}
  learned_number: {counts: values Sing Plur by mention.head.core.lower if mention.is_nominal and not mention.is_coordination,
    rows: 129}
  learned_animacy: {counts: values Anim Inan by mention.heads, rows: 215}
files: [105_persuasion_brat.conll, 1064_the_masque_of_the_red_death_brat.conll, 110_tess_of_the_durbervilles_a_pure_woman_brat.conll,
  11231_bartleby_the_scrivener_a_story_of_wallstreet_brat.conll, 113_the_secret_garden_brat.conll, 11_alices_adventures_in_wonderland_brat.conll,
  1206_the_flying_u_ranch_brat.conll, 120_treasure_island_brat.conll, 1245_night_and_day_brat.conll, 1260_jane_eyre_an_autobiography_brat.conll,
  12677_personality_plus_some_experiences_of_emma_mcchesney_and_her_son_jock_brat.conll, 1327_elizabeth_and_her_german_garden_brat.conll,
  1400_great_expectations_brat.conll, 145_middlemarch_brat.conll, 155_the_moonstone_brat.conll, 160_the_awakening_and_selected_short_stories_brat.conll,
  1695_the_man_who_was_thursday_a_nightmare_brat.conll, 171_charlotte_temple_brat.conll, 174_the_picture_of_dorian_gray_brat.conll,
  18581_adrift_in_new_york_tom_and_florence_braving_the_world_brat.conll, 2005_piccadilly_jim_brat.conll, 2084_the_way_of_all_flesh_brat.conll,
  2095_clotelle_a_tale_of_the_southern_states_brat.conll, 209_the_turn_of_the_screw_brat.conll, 215_the_call_of_the_wild_brat.conll,
  2166_king_solomons_mines_brat.conll, 217_sons_and_lovers_brat.conll, 219_heart_of_darkness_brat.conll, 233_sister_carrie_a_novel_brat.conll,
  2489_moby_dick_brat.conll, 24_o_pioneers_brat.conll, 2641_a_room_with_a_view_brat.conll, 2775_the_good_soldier_brat.conll,
  27_far_from_the_madding_crowd_brat.conll, 2852_the_hound_of_the_baskervilles_brat.conll, 2891_howards_end_brat.conll, 3268_the_mysteries_of_udolpho_brat.conll,
  32_herland_brat.conll, 33_the_scarlet_letter_brat.conll, 3457_the_man_of_the_forest_brat.conll, 345_dracula_brat.conll,
  367_country_of_the_pointed_firs_brat.conll, 36_the_war_of_the_worlds_brat.conll, 4051_lady_bridget_in_the_nevernever_land_a_story_of_australian_life_brat.conll,
  41286_miss_marjoribanks_brat.conll, 41_the_legend_of_sleepy_hollow_brat.conll, 4217_a_portrait_of_the_artist_as_a_young_man_brat.conll,
  4276_north_and_south_brat.conll, 4300_ulysses_brat.conll, 432_the_ambassadors_brat.conll, 434_the_circular_staircase_brat.conll,
  45_anne_of_green_gables_brat.conll, 472_the_house_behind_the_cedars_brat.conll, 502_desert_gold_brat.conll, 514_little_women_brat.conll,
  521_the_life_and_adventures_of_robinson_crusoe_brat.conll, 5230_the_invisible_man_a_grotesque_romance_brat.conll, 5348_ragged_dick_or_street_life_in_new_york_with_the_bootblacks_brat.conll,
  541_the_age_of_innocence_brat.conll, 543_main_street_brat.conll, 550_silas_marner_brat.conll, 599_vanity_fair_brat.conll,
  62_a_princess_of_mars_brat.conll, 73_the_red_badge_of_courage_an_episode_of_the_american_civil_war_brat.conll, 74_the_adventures_of_tom_sawyer_brat.conll,
  766_david_copperfield_brat.conll, 76_adventures_of_huckleberry_finn_brat.conll, 77_the_house_of_the_seven_gables_brat.conll,
  78_tarzan_of_the_apes_brat.conll, 805_this_side_of_paradise_brat.conll, 829_gullivers_travels_into_several_remote_nations_of_the_world_brat.conll,
  84_frankenstein_or_the_modern_prometheus_brat.conll, 876_life_in_the_ironmills_or_the_korl_woman_brat.conll, 8867_the_magnificent_ambersons_brat.conll,
  932_the_fall_of_the_house_of_usher_brat.conll, 95_the_prisoner_of_zenda_brat.conll, 969_the_tenant_of_wildfell_hall_brat.conll,
  974_the_secret_agent_a_simple_tale_brat.conll, 9830_the_beautiful_and_damned_brat.conll]
