test_example(soccer match ARGS --steps 700 EXPECT
  "together/red GREATER 2" "together/blue GREATER 2" "together/pass_share GREATER 0.25"
  "alone/pass_share LESS 0.1" "together/spread GREATER 10" "alone/spread LESS 4")
test_example(soccer many ARGS --steps 300 --goals 3 --balls 5 --players 14 EXPECT
  "together/red GREATER 2" "together/blue GREATER 2" "together/spread GREATER alone/spread")
