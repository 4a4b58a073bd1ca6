-- Counts the words of a made-up book and prints the commonest.
module Main (main) where

import Book (book)
import Count (commonest, countWords, tokenize)

main :: IO ()
main = mapM_ report (commonest 5 (countWords (tokenize (book 50000))))

report :: (String, Int) -> IO ()
report (word, count) = putStrLn (show count ++ " " ++ word)
