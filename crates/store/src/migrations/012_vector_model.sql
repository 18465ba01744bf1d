-- One row: the model that made the vectors in entry_meanings and in the lessons' likenesses.
CREATE TABLE vector_model (name TEXT NOT NULL) STRICT;
INSERT INTO vector_model VALUES ('ibm-granite/granite-embedding-107m-multilingual');
