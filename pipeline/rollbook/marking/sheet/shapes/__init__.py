"""The questions that suit each shape of trial, and a lab of several parts."""
