-- A long text from a small vocabulary, the same on every run.
module Book (book) where

book :: Int -> String
book size = unwords (take size (map spell (iterate next 1)))

next :: Int -> Int
next seed = (seed * 48271) `mod` 2147483647

spell :: Int -> String
spell seed = concatMap syllable [seed, seed `div` 9, seed `div` 81]

syllable :: Int -> String
syllable n = words "Ka lo mi Nu pe ra Si to vu" !! (n `mod` 9)
