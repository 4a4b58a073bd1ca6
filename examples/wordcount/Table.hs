-- A map kept as a list of pairs: short, and slow.
module Table (Map, empty, insertWith, toList) where

newtype Map k v = Map {toList :: [(k, v)]}

empty :: Map k v
empty = Map []

insertWith :: Eq k => (v -> v -> v) -> k -> v -> Map k v -> Map k v
insertWith combine key new (Map pairs) = Map (go pairs)
  where
    go [] = [(key, new)]
    go ((k, old) : rest)
      | k == key = (k, combine new old) : rest
      | otherwise = (k, old) : go rest
