"""Sentences, their trees and head words, and the parser."""
