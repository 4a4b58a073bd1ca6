module Count (commonest, countWords, tokenize) where

import Data.Char (toLower)
import Data.List (sortOn)
import qualified Table

tokenize :: String -> [String]
tokenize = words . map toLower

countWords :: [String] -> Table.Map String Int
countWords = foldl tally Table.empty

tally :: Table.Map String Int -> String -> Table.Map String Int
tally counts word = Table.insertWith (+) word 1 counts

commonest :: Int -> Table.Map String Int -> [(String, Int)]
commonest n = take n . sortOn (negate . snd) . Table.toList
